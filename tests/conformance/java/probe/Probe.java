package probe;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Map;

/**
 * Asks a real JVM the questions in a file, then waits until its input is closed.
 *
 * <p>It is an agent, so that it works under any command line. The agent's argument says when the
 * loaders exist: {@code now}, at {@code exit}, once the container of that name has started, or when a
 * launcher calls {@code main}. With {@code hosted}, it waits for questions and lets the server run on.
 */
public final class Probe {
    private static final Map<String, ClassLoader> LOADERS = new HashMap<>();

    private Probe() {
    }

    public static void premain(String when, Instrumentation instrumentation) {
        Listings.prepare(LOADERS, instrumentation);
        ClassLoader app = ClassLoader.getSystemClassLoader();
        LOADERS.put("bootstrap", null);
        LOADERS.put(System.getProperty("java.version").startsWith("1.") ? "extension" : "platform", app.getParent());
        LOADERS.put("app", app);
        Launchers launchers = new Launchers(LOADERS, instrumentation);
        switch (when) {
            case "now":
                answerAfter(() -> { });
                break;
            case "tomcat":
                new Thread(() -> answerAfter(() -> Containers.addTomcat(LOADERS))).start();
                break;
            case "jetty":
                answering(launchers::addJetty).start();
                break;
            case "connect":
                answering(launchers::addConnectPlugins).start();
                break;
            case "plexus":
                Runtime.getRuntime().addShutdownHook(answering(launchers::addRealms));
                break;
            case "hosted":
                Thread hosted = new Thread(new Hosted(instrumentation));
                hosted.setDaemon(true);
                hosted.start();
                break;
            case "exit":
                Runtime.getRuntime().addShutdownHook(answering(() -> { }));
                break;
            default:
                break;
        }
    }

    private static Thread answering(Preparation preparation) {
        Thread thread = new Thread(() -> answerAfter(preparation));
        // A server that fails to start must not leave the probe waiting for it.
        thread.setDaemon(true);
        return thread;
    }

    public static void main(String[] arguments) {
        answerAfter(() -> {
            LOADERS.put(arguments[0], Thread.currentThread().getContextClassLoader());
            if (System.getenv("FLINK_PLUGINS_DIR") != null) {
                Containers.addFlink(LOADERS);
            }
        });
    }

    private static void answerAfter(Preparation preparation) {
        try {
            preparation.run();
            Questions questions = new Questions(LOADERS);
            for (String line : Files.readAllLines(Paths.get(System.getenv("PROBE_QUESTIONS")))) {
                String answer = questions.answer(line.split("\t", -1));
                System.out.println("\n@@ " + answer);
            }
            System.out.println("\n@@done");
            waitForTheEnd();
        } catch (Exception | LinkageError failure) {
            failure.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private static void waitForTheEnd() throws IOException {
        while (System.in.read() >= 0) {
            Thread.yield();
        }
    }

    private interface Preparation {
        void run() throws Exception;
    }
}
