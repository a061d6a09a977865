package shop;

import com.opencsv.bean.CsvBindByName;
import com.opencsv.bean.CsvToBeanBuilder;
import java.io.FileReader;

/** Reads a table into beans. */
public class Shop {
    public static class Item {
        @CsvBindByName
        public String name;
    }

    public static void main(String[] arguments) throws Exception {
        var items = new CsvToBeanBuilder<Item>(new FileReader("items.csv")).withType(Item.class).build().parse();
        System.out.println("found " + items.get(0).name);
    }
}
