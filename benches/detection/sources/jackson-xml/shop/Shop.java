package shop;

import com.fasterxml.jackson.dataformat.xml.XmlMapper;
import java.util.Map;

/** Writes an item as XML. */
public class Shop {
    public static void main(String[] arguments) throws Exception {
        System.out.println(new XmlMapper().findAndRegisterModules().writeValueAsString(Map.of("name", "tea")));
    }
}
