package users.frameworks;

import java.util.function.BiConsumer;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.SAXParserFactory;
import javax.xml.transform.TransformerFactory;
import javax.xml.validation.SchemaFactory;

/** Programs that forbid external DTDs, each with one of the factories. */
public final class Hardens {
    public static final class Dom {
        public static void main(String[] arguments) {
            DocumentBuilderFactory.newInstance().setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        }
    }

    public static final class Sax {
        public static void main(String[] arguments) throws Exception {
            SAXParserFactory.newInstance().newSAXParser().setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        }
    }

    public static final class Schema {
        public static void main(String[] arguments) throws Exception {
            SchemaFactory factory = SchemaFactory.newInstance(XMLConstants.W3C_XML_SCHEMA_NS_URI);
            factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        }
    }

    public static final class Transform {
        public static void main(String[] arguments) {
            TransformerFactory.newInstance().setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        }
    }

    public static final class Delegates {
        public static void main(String[] arguments) {
            Helper.harden(DocumentBuilderFactory.newInstance());
        }
    }

    static final class Helper {
        static void harden(DocumentBuilderFactory factory) {
            factory.setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        }
    }

    public static final class Tries {
        public static void main(String[] arguments) {
            trySet(DocumentBuilderFactory.newInstance()::setAttribute);
        }

        private static void trySet(BiConsumer<String, Object> setter) {
            try {
                setter.accept(XMLConstants.ACCESS_EXTERNAL_DTD, "");
            } catch (IllegalArgumentException unsupported) {
                System.out.println("not supported");
            }
        }
    }

    public static final class Prepared {
        public static void main(String[] arguments) {
            try {
                DocumentBuilderFactory.newInstance().setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, "");
            } catch (IllegalArgumentException unsupported) {
                System.out.println("not supported");
            }
        }
    }
}
