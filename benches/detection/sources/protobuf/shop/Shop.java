package shop;

import com.google.protobuf.Struct;
import com.google.protobuf.util.JsonFormat;
import java.io.FileReader;

/** Reads JSON into a message, and prints it again. */
public class Shop {
    public static void main(String[] arguments) throws Exception {
        var item = Struct.newBuilder();
        JsonFormat.parser().merge(new FileReader("item.json"), item);
        System.out.println(JsonFormat.printer().print(item));
    }
}
