package probe;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Asks the loaders of a running server for classes, once a file of questions appears.
 *
 * <p>Each question is a class that the loader has defined, and the name to load. The answers go to a file beside it.
 */
final class Hosted implements Runnable {
    private static final int PAUSE = 200;

    private final Instrumentation instrumentation;
    private final Path questions = Paths.get(System.getenv("PROBE_QUESTIONS"));

    Hosted(Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
    }

    @Override
    public void run() {
        try {
            while (!Files.exists(questions)) {
                Thread.sleep(PAUSE);
            }
            answerAll();
        } catch (IOException | InterruptedException | ReflectiveOperationException failure) {
            failure.printStackTrace();
        }
    }

    private void answerAll() throws IOException, ReflectiveOperationException {
        Map<String, ClassLoader> definers = new HashMap<>();
        for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
            definers.put(loaded.getName(), loaded.getClassLoader());
        }
        List<String> answers = new ArrayList<>();
        for (String line : Files.readAllLines(questions)) {
            String[] question = line.split("\t");
            answers.add(answer(definers.get(question[0]), question[1]));
        }
        Path partial = Files.write(questions.resolveSibling("answers.part"), answers);
        Files.move(partial, questions.resolveSibling("answers"));
    }

    private static String answer(ClassLoader from, String name) throws ReflectiveOperationException {
        try {
            Class<?> found = load(from, name);
            CodeSource source = found.getProtectionDomain().getCodeSource();
            String location = source == null ? "null" : String.valueOf(source.getLocation());
            return "found\t" + System.identityHashCode(found.getClassLoader()) + "\t" + location;
        } catch (InvocationTargetException failure) {
            return outcome(failure.getCause());
        } catch (ClassNotFoundException | LinkageError | SecurityException failure) {
            return outcome(failure);
        }
    }

    private static String outcome(Throwable failure) {
        String text = failure.toString().replaceAll("\\s", " ");
        return (failure instanceof ClassNotFoundException ? "not-found\t\t" : "error\t\t") + text;
    }

    /** A framework lets a caller that is no bundle see more, so a bundle is asked as its own code would ask. */
    private static Class<?> load(ClassLoader from, String name) throws ReflectiveOperationException {
        String type = from.getClass().getName();
        if (!type.endsWith("$BundleClassLoader") && !type.endsWith(".EquinoxClassLoader")) {
            return Class.forName(name, false, from);
        }
        ClassLoader framework = from.getClass().getClassLoader();
        Method getBundle = Class.forName("org.osgi.framework.BundleReference", false, framework).getMethod("getBundle");
        Method loadClass = getBundle.getReturnType().getMethod("loadClass", String.class);
        return (Class<?>) loadClass.invoke(getBundle.invoke(from), name);
    }
}
