package shop;

import java.util.Locale;
import java.util.Map;
import org.thymeleaf.TemplateEngine;
import org.thymeleaf.context.Context;

/** Fills in a template. */
public class Shop {
    public static void main(String[] arguments) {
        var item = new Context(Locale.ROOT, Map.of("name", "tea"));
        System.out.println(new TemplateEngine().process("<p th:text='${name.toUpperCase()}'></p>", item));
    }
}
