package seed;

import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Compiles to class files with most kinds of constant, attribute and instruction. */
public sealed interface Seed<T> permits Seed.Point, Seed.Kind {
    long LARGE = 1L << 40;

    default double half() {
        return 0.5;
    }

    @Deprecated(since = "1")
    record Point(int x, List<? extends Seed<?>> rest) implements Seed<String> {
        public static void main(String[] arguments) {
            Supplier<Object> make = (Supplier<Object> & Serializable) Object::new;
            Function<String, Point> parse = text -> new Point(text.length(), List.of());
            try {
                System.out.println(parse.apply("java.lang.String" + make.get()).half());
            } catch (LinkageError | IllegalStateException failure) {
                Object grid = new Point[2][3];
                System.out.println(grid instanceof Kind[] ? Point.class : LARGE);
            }
        }
    }

    enum Kind implements Seed<Integer> {
        ONE, TWO;

        private int count;

        int pick(int dense, String sparse) {
            dense += 1000;
            count += switch (sparse) {
                case "a" -> 1;
                case "zebra" -> 2;
                default -> 3;
            };
            return switch (dense) {
                case 1 -> count;
                case 2 -> 5;
                case 3 -> 7;
                default -> 0;
            };
        }
    }
}
