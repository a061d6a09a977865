package shop;

import jakarta.validation.constraints.Size;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Validates a name, and answers with its item's JSON. */
@SpringBootApplication
@RestController
public class Shop {
    public record Item(String name) {}

    public static void main(String[] arguments) {
        SpringApplication.run(Shop.class, arguments);
    }

    @GetMapping("/items/{name}")
    public Mono<Item> item(@PathVariable @Size(max = 20) String name) {
        return Mono.just(new Item(name));
    }
}
