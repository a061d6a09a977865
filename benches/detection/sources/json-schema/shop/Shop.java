package shop;

import com.jayway.jsonpath.JsonPath;
import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import java.nio.file.Files;
import java.nio.file.Path;

/** Holds an item against its schema. */
public class Shop {
    public static void main(String[] arguments) throws Exception {
        String text = Files.readString(Path.of("item.json"));
        var schema = JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7).getSchema(text);
        Object types = JsonPath.read(text, "$..type");
        System.out.println(types + " " + schema.validate("price: tea", InputFormat.YAML));
    }
}
