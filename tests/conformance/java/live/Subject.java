package live;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Paths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.JarFile;

/** A JVM with known loaders, classes and threads. It says "ready" on standard error, and ends with its input. */
public final class Subject {
    private static final int CHURN_JARS = 3;
    private static final int CHURN_CLASSES = 20;
    private static final List<Object> KEPT = new ArrayList<>();
    private static volatile Object garbage;
    private static Instrumentation instrumentation;

    private Subject() {
    }

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    /** Searches its own jar first, and has a field of each type that a caller may read. */
    static final class ChildFirst extends URLClassLoader {
        static {
            registerAsParallelCapable();
        }

        /** Shadows the field of ClassLoader. */
        final String parent = "not the parent";
        final boolean started = true;
        final long serial = -5_000_000_000L;
        final Object unit = TimeUnit.MILLISECONDS;
        final Object unused = new URLClassLoader(urls("unused.jar"), new URLClassLoader(urls("unused-parent.jar")));
        final Object[] texts = {"plain", "caf\u00e9", "\u65e5\u672c"};
        final Object[] paths = {new File("/a/file"), Paths.get("/a/path"), new JarFile("b.jar")};
        final Object[] addresses = {
            URI.create("jar:https://user:secret@example.invalid/a.jar!/b").toURL(), new URI("file", null, "/a b", null),
        };
        final Object[] collections = collections();
        final Object[] maps = maps();

        ChildFirst(ClassLoader parent) throws Exception {
            super(urls("b.jar"), parent);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            synchronized (getClassLoadingLock(name)) {
                Class<?> loaded = findLoadedClass(name);
                try {
                    return loaded != null ? loaded : findClass(name);
                } catch (ClassNotFoundException absent) {
                    return super.loadClass(name, resolve);
                }
            }
        }
    }

    /** Its initializer fails. */
    static final class Broken {
        static final int VALUE = Integer.parseInt("not a number");
    }

    /** It is left out of the jar. */
    static final class Missing {
    }

    /** Some of its references are resolved, one fails, and some are never tried. */
    static final class Caller implements Runnable {
        @Override
        public void run() {
            Callee.used = Callee.called();
            try {
                garbage = new Missing();
            } catch (NoClassDefFoundError expected) {
                garbage = new Callee[0][0];
            }
        }

        static void never() {
            Callee.unused = Callee.notCalled();
        }
    }

    static final class Callee {
        static int used;
        static int unused;

        static int called() {
            return 1;
        }

        static int notCalled() {
            return 2;
        }
    }

    public static void main(String[] arguments) throws Exception {
        ClassLoader plain = new URLClassLoader(urls("a.jar"));
        ClassLoader childFirst = new ChildFirst(plain);
        Class<?> redefined = Class.forName("p.Same", true, plain);
        KEPT.add(Class.forName("p.Same", false, childFirst));
        KEPT.add(Class.forName("p.Extra", false, childFirst));
        KEPT.add(Class.forName("java.sql.Date"));
        try {
            garbage = Broken.VALUE;
        } catch (ExceptionInInitializerError expected) {
            new Caller().run();
        }
        Thread holder = repeat("holder", new URLClassLoader(urls("context.jar")), () -> {
            LockSupport.park();
            return null;
        });
        // Parking loads classes, which must be over before the log is compared.
        while (holder.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        if (arguments.length > 0) {
            churn(redefined, Long.parseLong(arguments[0]));
        }
        System.in.available();
        System.err.println("ready");
        System.in.read();
    }

    /** Keeps loading, unloading and redefining classes, starting threads and collecting garbage. */
    private static void churn(Class<?> redefined, long millisBetweenFullCollections) {
        ClassLoader[] recent = new ClassLoader[Long.SIZE];
        AtomicLong made = new AtomicLong();
        repeat("loading", null, () -> {
            for (int jar = 0; jar < CHURN_JARS; jar++) {
                try (URLClassLoader loader = new URLClassLoader(urls("q" + jar + ".jar"))) {
                    for (int number = 0; number < CHURN_CLASSES; number++) {
                        Class.forName("q" + jar + ".C" + number, true, loader);
                        garbage = new byte[100_000];
                    }
                    // Each slot keeps its loader twice as long as the one before, so some outlive a read.
                    recent[Long.numberOfTrailingZeros(made.incrementAndGet())] = loader;
                }
                Thread brief = new Thread(Thread::yield, "brief");
                brief.start();
                brief.join();
            }
            return null;
        });
        repeat("collecting", null, () -> {
            System.gc();
            instrumentation.retransformClasses(redefined);
            Thread.sleep(millisBetweenFullCollections);
            return null;
        });
    }

    private static Thread repeat(String name, ClassLoader context, Callable<?> work) {
        Thread thread = new Thread(() -> {
            try {
                while (true) {
                    work.call();
                }
            } catch (Exception failure) {
                failure.printStackTrace();
                System.exit(1);
            }
        }, name);
        thread.setContextClassLoader(context);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private static URL[] urls(String jar) throws Exception {
        return new URL[] {new File(jar).getAbsoluteFile().toURI().toURL()};
    }

    /** Each holds "a" and "b". */
    private static Object[] collections() throws Exception {
        List<String> items = Arrays.asList("a", "b");
        ArrayDeque<String> wrapped = new ArrayDeque<>(Collections.singleton("b"));
        wrapped.addFirst("a");
        List<Object> all = new ArrayList<>(Arrays.asList(
            items, new ArrayList<>(items), new Vector<>(items), new LinkedList<>(items), wrapped, new HashSet<>(items),
            new LinkedHashSet<>(items), new TreeSet<>(items), new CopyOnWriteArraySet<>(items),
            Collections.unmodifiableList(Collections.synchronizedList(items)), new Object[] {"a", null, "b"}));
        if (hasFactories()) {
            all.add(List.class.getMethod("of", Object.class, Object.class).invoke(null, "a", "b"));
        }
        return all.toArray();
    }

    /** Each maps "k0" to "v0", and so on up to "k39". */
    private static Object[] maps() throws Exception {
        Map<String, String> entries = new TreeMap<>();
        for (int number = 0; number < 40; number++) {
            entries.put("k" + number, "v" + number);
        }
        Properties properties = new Properties();
        properties.putAll(entries);
        List<Object> all = new ArrayList<>(Arrays.asList(
            entries, new HashMap<>(entries), new LinkedHashMap<>(entries), new Hashtable<>(entries), properties,
            new ConcurrentHashMap<>(entries), new IdentityHashMap<>(entries), Collections.unmodifiableMap(entries)));
        if (hasFactories()) {
            all.add(Map.class.getMethod("copyOf", Map.class).invoke(null, entries));
        }
        return all.toArray();
    }

    private static boolean hasFactories() {
        return !System.getProperty("java.version").startsWith("1.");
    }
}
