package users.frameworks;

import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Logs one line, whose layout tells which file was read. The first argument names the logging API. */
public final class Configured {
    public static void main(String[] arguments) {
        if (Boolean.getBoolean("boot")) {
            Boot.start(arguments);
        }
        if (arguments[0].equals("log4j2")) {
            org.apache.logging.log4j.LogManager.getLogger("probe").error("probe");
        } else if (arguments[0].equals("log4j")) {
            org.apache.log4j.Logger.getLogger("probe").error("probe");
        } else if (arguments[0].equals("slf4j")) {
            org.slf4j.LoggerFactory.getLogger("probe").error("probe");
        }
    }

    /** Starts Spring Boot, and prints the settings that the system property `keys` lists. */
    static final class Boot {
        static void start(String[] arguments) {
            ConfigurableApplicationContext context = SpringApplication.run(Object.class, arguments);
            for (String key : System.getProperty("keys", "none").split(",")) {
                System.out.println("SETTING " + key + " " + context.getEnvironment().getProperty(key));
            }
        }
    }
}
