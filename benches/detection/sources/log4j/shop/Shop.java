package shop;

import org.slf4j.LoggerFactory;

/** Logs through a ring buffer. */
public class Shop {
    public static void main(String[] arguments) {
        LoggerFactory.getLogger(Shop.class).error("out of tea");
    }
}
