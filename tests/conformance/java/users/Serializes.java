package users;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import java.io.IOException;

/** Writes an object whose field names its serializer in an annotation. */
public class Serializes {
    static class Item {
        @JsonSerialize(using = Writer.class)
        public String name = "tea";
    }

    static class Writer extends JsonSerializer<String> {
        @Override
        public void serialize(String value, JsonGenerator out, SerializerProvider provider) throws IOException {
            out.writeString(new Wording().text);
        }
    }

    static class Wording {
        final String text = "all is well";
    }

    public static void main(String[] arguments) throws IOException {
        System.out.println(new ObjectMapper().writeValueAsString(new Item()));
    }
}
