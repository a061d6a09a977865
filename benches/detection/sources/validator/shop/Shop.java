package shop;

import jakarta.validation.Validation;
import jakarta.validation.constraints.Size;

/** Refuses a name that is too long. */
public class Shop {
    public record Item(@Size(max = 2) String name) {}

    public static void main(String[] arguments) {
        var validator = Validation.buildDefaultValidatorFactory().getValidator();
        System.out.println(validator.validate(new Item("tea")));
    }
}
