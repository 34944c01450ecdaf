package scala.reflect;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Stands in for Scala's, so that a seed has a Scala signature without a Scala compiler. */
@Retention(RetentionPolicy.RUNTIME)
public @interface ScalaSignature {
    String bytes();
}
