package shop;

import jakarta.xml.bind.annotation.XmlRootElement;
import java.util.Map;
import org.eclipse.persistence.jaxb.JAXBContextFactory;

/** Writes an item as JSON. */
public class Shop {
    @XmlRootElement
    public static class Item {
        public String name = "tea";
    }

    public static void main(String[] arguments) throws Exception {
        Map<String, Object> settings = Map.of("eclipselink.media-type", "application/json");
        var context = JAXBContextFactory.createContext(new Class<?>[] {Item.class}, settings);
        context.createMarshaller().marshal(new Item(), System.out);
    }
}
