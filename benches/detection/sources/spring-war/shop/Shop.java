package shop;

import java.util.Locale;
import java.util.Map;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.config.annotation.EnableWebMvc;
import org.thymeleaf.context.Context;
import org.thymeleaf.spring6.SpringTemplateEngine;

/** Answers with an item as JSON, or as a page from a template. */
@Configuration
@EnableWebMvc
@RestController
public class Shop {
    private final SpringTemplateEngine templates = new SpringTemplateEngine();

    @GetMapping("/items/{name}")
    public Map<String, String> item(@PathVariable String name) {
        return Map.of("name", name);
    }

    @GetMapping("/pages/{name}")
    public String page(@PathVariable String name) {
        return templates.process("<p th:text='${name}'></p>", new Context(Locale.ROOT, Map.of("name", name)));
    }
}
