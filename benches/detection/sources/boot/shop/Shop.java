package shop;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Stores an item through JPA, finds it again and answers with its JSON. */
@SpringBootApplication
@RestController
public class Shop {
    private final Items items;

    public Shop(Items items) {
        this.items = items;
    }

    public static void main(String[] arguments) {
        SpringApplication.run(Shop.class, arguments);
    }

    @GetMapping("/items/{name}")
    public Item item(@PathVariable String name) {
        items.save(new Item(name));
        return items.findByName(name);
    }
}
