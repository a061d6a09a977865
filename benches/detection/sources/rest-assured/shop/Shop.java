package shop;

import io.restassured.path.json.JsonPath;
import io.restassured.path.xml.XmlPath;
import java.io.File;

/** Reads a value from JSON, and one from XML. */
public class Shop {
    public static void main(String[] arguments) {
        String type = JsonPath.from(new File("item.json")).getString("properties.name.type");
        System.out.println(type + " " + XmlPath.from("<item><name>tea</name></item>").getString("item.name"));
    }
}
