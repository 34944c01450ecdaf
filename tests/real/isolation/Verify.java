import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Arguments: a file of class names, the class path after isolation and the one before. Prints each
 * class that fails to link, or to show itself to reflection, where its original did not.
 */
public final class Verify {
    private Verify() {}

    private static ClassLoader loader(String classPath) throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String jar : classPath.split(":")) {
            urls.add(new File(jar).toURI().toURL());
        }
        return new URLClassLoader(urls.toArray(new URL[0]), ClassLoader.getPlatformClassLoader());
    }

    /** Asking for its members links a class, and so verifies it, without running any of it. */
    private static Throwable failure(String name, ClassLoader loader) {
        try {
            Class<?> type = Class.forName(name, false, loader);
            for (Method method : type.getDeclaredMethods()) {
                method.toGenericString();
            }
            for (Field field : type.getDeclaredFields()) {
                field.toGenericString();
            }
            type.getGenericSuperclass();
            type.getGenericInterfaces();
            type.getEnclosingMethod();
            type.getDeclaringClass();
            return null;
        } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
            return e;
        }
    }

    public static void main(String[] arguments) throws Exception {
        ClassLoader after = loader(arguments[1]);
        ClassLoader before = loader(arguments[2]);
        int verified = 0;
        for (String name : Files.readAllLines(Path.of(arguments[0]))) {
            Throwable now = failure(name, after);
            if (now == null) {
                verified++;
                continue;
            }
            Throwable earlier = failure(name.replace("jarferry.isolated.", ""), before);
            if (earlier == null || earlier.getClass() != now.getClass()) {
                System.out.println(name + ": " + now);
            }
        }
        System.out.println(verified);
    }
}
