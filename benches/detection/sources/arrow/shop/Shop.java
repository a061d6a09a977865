package shop;

import java.util.List;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.types.pojo.Schema;

/** Fills a column. */
public class Shop {
    public static void main(String[] arguments) {
        try (var memory = new RootAllocator(); var prices = new IntVector("price", memory)) {
            prices.setSafe(0, 3);
            System.out.println(new Schema(List.of(prices.getField())).toJson());
        }
    }
}
