import java.io.File;
import java.util.Properties;

/** A program that runs a class when it is told to, and a webapp's listener that may leak its class loader. */
public final class Shop {
    private static final long PAUSE_MILLIS = 100;

    /** As a listener. If the webapp has the resource {@code leak}, a thread and an object outlive it. */
    public Shop() throws ClassNotFoundException {
        Class.forName("tax.Rate");
        if (Shop.class.getResource("/leak") != null) {
            Thread poller = new Thread(Shop::poll, "price-poller https://host/?token=SECRET");
            poller.setDaemon(true);
            poller.start();
            Properties cache = System.getProperties();
            try {
                System.out.println((Shop) cache.put("shop", this));
            } catch (ClassCastException expected) {
                expected.printStackTrace();
            }
        }
        System.out.println("@@started");
    }

    /** Initializes the classes that are named. Once the file {@code go} exists, it runs {@code shop.Checkout}. */
    public static void main(String[] classes) throws ReflectiveOperationException {
        for (String name : classes) {
            try {
                Class.forName(name);
            } catch (LinkageError failure) {
                System.out.println(failure);
            }
        }
        System.out.println("@@started");
        while (!new File("go").exists()) {
            pause();
        }
        try {
            Class.forName("shop.Checkout").getMethod("run").invoke(null);
        } catch (ReflectiveOperationException failure) {
            failure.printStackTrace();
        }
        System.out.println("@@ran");
        while (true) {
            pause();
        }
    }

    private static void poll() {
        boolean isStopped = false;
        while (true) {
            pause();
            try {
                if (!isStopped) {
                    Shop.class.getResource("/leak");
                }
            } catch (IllegalStateException stopped) {
                isStopped = true;
                System.out.println("@@refused");
            }
        }
    }

    private static void pause() {
        try {
            Thread.sleep(PAUSE_MILLIS);
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
    }

    private static final class Settings {
        static final int PORT = Integer.parseInt("no number");
    }

    private static final class Client {
        static final int PORT = Settings.PORT;
    }
}
