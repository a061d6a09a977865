import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/** Tests FolderLoader stage by stage, and explains the first mistake. It exits with 1 until all stages pass. */
public final class Check {
    private static final Path FOLDER = Paths.get("plugin");
    private static final ClassLoader APP = ClassLoader.getSystemClassLoader();
    private static final String HELLO = "com.example.Hello";
    private static final String HOST = "com.example.Host";
    private static final String SHARED = "com.example.Shared";
    private static final String ABSENT = "com.example.Absent";
    private static final String NOT_FOUND = "ClassNotFoundException";

    private Check() {
    }

    public static void main(String[] arguments) throws IOException {
        if (!Files.isDirectory(FOLDER)) {
            System.out.println("There is no folder named plugin here. Run Check in the exercise's own folder.");
            System.exit(2);
        }
        run("Stage 1, find a class in a folder", Check::findsAClass);
        run("Stage 2, delegate to the parent", Check::delegates);
        run("Stage 3, the null parent", Check::allowsANullParent);
        run("Stage 4, the cache", Check::loadsOnlyOnce);
        run("Stage 5, child-first", Check::isChildFirst);
        System.out.println("All stages pass. Now watch your loader at work: java -cp . Watch");
    }

    private static void findsAClass() throws IOException {
        FolderLoader mine = new FolderLoader(FOLDER, APP, false);
        Class<?> hello = expect(mine::findClass, HELLO, definedBy(mine),
            "findClass must read com/example/Hello.class from the folder, and pass its bytes to defineClass.");
        require(hello.getProtectionDomain().getCodeSource().getLocation() != null,
            "Hello has no code source, so nobody can tell where it came from. Pass domain to defineClass.");
        expect(mine::findClass, "com.example.Hammer", definedBy(mine),
            "Hammer extends Tool. To define Hammer, the JVM asks your loader for Tool, which is in the folder too.");
        expect(mine::findClass, ABSENT, NOT_FOUND,
            "If the folder has no such class file, findClass must throw ClassNotFoundException.");
    }

    private static void delegates() throws IOException {
        Spy mine = new Spy(APP, false);
        expect(mine::loadClass, HOST, definedBy(APP),
            "Host is only on the class path. loadClass must delegate to the parent, with getParent().loadClass.");
        expect(mine::loadClass, SHARED, definedBy(APP),
            "Both the parent and the folder have Shared. Delegate first, so that the parent's copy shadows yours.");
        expect(mine::loadClass, HELLO, definedBy(mine),
            "The parent throws ClassNotFoundException for Hello. Catch that, and call findClass.");
        expect(mine::loadClass, ABSENT, NOT_FOUND,
            "If neither the parent nor the folder has a class, loadClass must throw ClassNotFoundException.");
        require(!mine.wasCalledByTheJdk, "You call super.loadClass, which does the work for you. Write it yourself.");
        Parent parent = new Parent();
        expect(new FolderLoader(FOLDER, parent, false)::loadClass, HOST, definedBy(APP),
            "The parent can be any class loader. This one delegates to app in turn.");
        require(parent.requests.contains(HOST), "Your loader skipped its parent. Delegate to getParent(), not to app.");
    }

    private static void allowsANullParent() throws IOException {
        FolderLoader mine = new FolderLoader(FOLDER, null, false);
        expect(mine::loadClass, "java.lang.String", definedBy(null),
            "A null parent means the bootstrap class loader. Ask it with Class.forName(name, false, null).");
        expect(mine::loadClass, HELLO, definedBy(mine),
            "If bootstrap does not have the class, search the folder, as with any other parent.");
        expect(mine::loadClass, HOST, NOT_FOUND,
            "With a null parent, the class path is not visible. Ask bootstrap, and not app.");
    }

    private static void loadsOnlyOnce() throws IOException {
        Parent parent = new Parent();
        Spy mine = new Spy(parent, false);
        expect(mine::loadClass, HELLO, definedBy(mine), "Hello is in the folder.");
        parent.requests.clear();
        expect(mine::loadClass, HELLO, definedBy(mine),
            "This is the second request, and a loader cannot define a name twice. Call findLoadedClass first.");
        require(parent.requests.isEmpty(),
            "The second request for Hello was delegated. Look in the cache before you ask the parent.");
        require(mine.heldTheLock,
            "Two threads could both miss the cache, and both define Hello. "
            + "Put the whole of loadClass inside synchronized (getClassLoadingLock(name)).");
    }

    private static void isChildFirst() throws IOException {
        FolderLoader mine = new FolderLoader(FOLDER, APP, true);
        expect(mine::loadClass, SHARED, definedBy(mine),
            "childFirst is true, so search the folder before you delegate. Your copy then shadows the parent's.");
        expect(mine::loadClass, SHARED, definedBy(mine),
            "This is the second request. A child-first loader needs the cache too.");
        expect(mine::loadClass, HOST, definedBy(APP),
            "Host is not in the folder. A child-first loader still delegates to its parent, but last.");
        String askTheJdk = " Ask the JDK before you search the folder, as Tomcat's WebappClassLoader does: "
            + "getSystemClassLoader().getParent() loads the JDK's classes, and none from the class path.";
        expect(mine::loadClass, "java.lang.String", definedBy(null),
            "The folder has a fake String, and the JVM refuses to define it." + askTheJdk);
        expect(mine::loadClass, "org.w3c.dom.Node", definedBy(null),
            "The folder has a fake Node. Not every JDK class has a name that starts with java." + askTheJdk);
        expect(mine::loadClass, "javax.sql.DataSource", definedBy(javax.sql.DataSource.class.getClassLoader()),
            "The folder has a fake DataSource. Since Java 9, bootstrap has only the core of the JDK." + askTheJdk);
        expect(mine::loadClass, ABSENT, NOT_FOUND,
            "If nobody has the class, loadClass must throw ClassNotFoundException.");
    }

    private static void run(String title, Stage stage) throws IOException {
        try {
            stage.run();
            System.out.println(title + ": passed");
        } catch (AssertionError mistake) {
            System.out.println(title + ": FAILED\n" + mistake.getMessage());
            System.exit(1);
        }
    }

    /** Makes a request, and returns the class. Its result must be the expected one, as definedBy words it. */
    private static Class<?> expect(Request request, String name, String expected, String advice) {
        Class<?> loaded = null;
        String result;
        String detail = "";
        try {
            loaded = request.make(name);
            result = loaded == null ? "null" : definedBy(loaded.getClassLoader());
        } catch (ClassNotFoundException | RuntimeException | LinkageError | StackOverflowError thrown) {
            result = thrown.getClass().getSimpleName();
            detail = thrown.getMessage() == null ? "" : ": " + thrown.getMessage();
        }
        if (loaded != null && !loaded.getName().equals(name)) {
            result = "another class, " + loaded.getName();
        }
        require(result.equals(expected), String.join("\n  ",
            "Asked for  " + name, "Expected   " + expected, "Got        " + result + detail, advice));
        return loaded;
    }

    private static void require(boolean holds, String advice) {
        if (!holds) {
            throw new AssertionError("  " + advice);
        }
    }

    static String definedBy(ClassLoader loader) {
        if (loader == null) {
            return "defined by bootstrap";
        }
        if (loader instanceof FolderLoader) {
            return "defined by your loader";
        }
        return loader == APP ? "defined by app, the AppClassLoader" : "defined by platform";
    }

    private interface Stage {
        void run() throws IOException;
    }

    private interface Request {
        Class<?> make(String name) throws ClassNotFoundException;
    }

    /** A parent that notes each request, and passes it on to app. */
    private static final class Parent extends ClassLoader {
        private final List<String> requests = new ArrayList<>();

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            requests.add(name);
            return super.loadClass(name, resolve);
        }
    }

    /** Your loader, which also notes how findClass is called. */
    private static final class Spy extends FolderLoader {
        private boolean heldTheLock;
        private boolean wasCalledByTheJdk;

        Spy(ClassLoader parent, boolean childFirst) throws IOException {
            super(FOLDER, parent, childFirst);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            heldTheLock = Thread.holdsLock(getClassLoadingLock(name));
            wasCalledByTheJdk |= new Throwable().getStackTrace()[1].getClassName().equals("java.lang.ClassLoader");
            return super.findClass(name);
        }
    }
}
