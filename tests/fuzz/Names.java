package seed;

import java.io.Serializable;
import java.util.function.Function;
import scala.reflect.ScalaSignature;

/** Names Seed in the ways that the rewriter must tell apart: the signature holds both classes. */
@ScalaSignature(
        bytes =
                "\6\1\31\11Aa\135\63fI\52\11\1A\1\3TK\26\44\27B"
                        + "\1\2\2\5\25q\25\55\134\63t\15\21\41\21\1A\2")
public class Names<L extends Seed<?>> {
    static final String PATH = "/seed/data/a.txt";

    static Object find(String name) throws ClassNotFoundException {
        return Class.forName(name);
    }

    Object sort(L value) throws ClassNotFoundException {
        System.setProperty("seed.Seed", "seed.Seed$" + value);
        switch (value.getClass().getName()) {
            case "seed.Seed$Point":
                return find("seed.Seed");
            case "seed.Seed$Kind":
                return new String[] {"[Lseed.Seed;", "bare.txt", "Bare"};
            default:
                return (Function<Seed<?>, Double> & Serializable) Seed::half;
        }
    }
}
