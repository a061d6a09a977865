package shop;

import java.util.function.Supplier;
import org.assertj.core.api.Assertions;
import org.mockito.Mockito;
import org.testng.TestNG;
import org.testng.annotations.Test;

/** Runs a test with a mock. */
public class Shop {
    @Test
    public void sellsTea() {
        Supplier<String> menu = Mockito.mock();
        Mockito.when(menu.get()).thenReturn("tea");
        Assertions.assertThat(menu.get()).isEqualTo("tea");
    }

    public static void main(String[] arguments) {
        TestNG.main(new String[] {"-testclass", Shop.class.getName()});
    }
}
