import org.apache.hadoop.util.JsonSerialization;

/** Has Hadoop read some JSON. */
public class ReadsJson {
    public static void main(String[] arguments) throws Exception {
        System.out.println(JsonSerialization.mapReader().readValue("{}").toString());
    }
}
