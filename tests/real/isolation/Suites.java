package com.example.suites;

import com.google.common.collect.testing.ListTestSuiteBuilder;
import com.google.common.collect.testing.MapTestSuiteBuilder;
import com.google.common.collect.testing.features.CollectionFeature;
import com.google.common.collect.testing.features.CollectionSize;
import com.google.common.collect.testing.features.MapFeature;
import com.google.common.collect.testing.google.ListGenerators;
import com.google.common.collect.testing.google.MapGenerators;
import com.google.common.collect.testing.google.SetGenerators;
import com.google.common.collect.testing.NavigableSetTestSuiteBuilder;
import com.google.common.testing.ArbitraryInstancesTest;
import com.google.common.testing.ClassSanityTesterTest;
import com.google.common.testing.EqualsTesterTest;
import com.google.common.testing.FreshValueGeneratorTest;
import com.google.common.testing.NullPointerTesterTest;
import com.google.common.testing.SerializableTesterTest;
import junit.framework.TestSuite;
import org.junit.runner.JUnitCore;
import org.junit.runner.Result;

/** Guava's published suites over its own collections, and the published tests of those testers. */
public final class Suites {
    private Suites() {}

    public static void main(String[] arguments) {
        TestSuite all =
                new TestSuite(
                        ArbitraryInstancesTest.class,
                        ClassSanityTesterTest.class,
                        EqualsTesterTest.class,
                        FreshValueGeneratorTest.class,
                        NullPointerTesterTest.class,
                        SerializableTesterTest.class);
        all.addTest(
                ListTestSuiteBuilder.using(new ListGenerators.ImmutableListOfGenerator())
                        .named("ImmutableList")
                        .withFeatures(
                                CollectionSize.ANY,
                                CollectionFeature.SERIALIZABLE,
                                CollectionFeature.ALLOWS_NULL_QUERIES)
                        .createTestSuite());
        all.addTest(
                MapTestSuiteBuilder.using(new MapGenerators.ImmutableMapGenerator())
                        .named("ImmutableMap")
                        .withFeatures(
                                CollectionSize.ANY,
                                CollectionFeature.SERIALIZABLE_INCLUDING_VIEWS,
                                CollectionFeature.KNOWN_ORDER,
                                MapFeature.REJECTS_DUPLICATES_AT_CREATION,
                                CollectionFeature.ALLOWS_NULL_QUERIES)
                        .createTestSuite());
        all.addTest(
                NavigableSetTestSuiteBuilder.using(
                                new SetGenerators.ImmutableSortedSetCopyOfGenerator())
                        .named("ImmutableSortedSet")
                        .withFeatures(
                                CollectionSize.ANY,
                                CollectionFeature.KNOWN_ORDER,
                                CollectionFeature.SERIALIZABLE,
                                CollectionFeature.ALLOWS_NULL_QUERIES)
                        .createTestSuite());
        Result result = new JUnitCore().run(all);
        result.getFailures().forEach(System.out::println);
        System.out.println(result.getRunCount() + " run, " + result.getFailureCount() + " failed");
    }
}
