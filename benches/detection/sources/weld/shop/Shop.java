package shop;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.se.SeContainerInitializer;

/** Has a container make a bean. */
public class Shop {
    @ApplicationScoped
    public static class Menu {
        public String first() {
            return "found tea";
        }
    }

    public static void main(String[] arguments) {
        var container = SeContainerInitializer.newInstance().disableDiscovery().addBeanClasses(Menu.class);
        try (var beans = container.initialize()) {
            System.out.println(beans.select(Menu.class).get().first());
        }
    }
}
