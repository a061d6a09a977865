package shop;

import java.io.File;
import java.io.FileOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.vfs2.VFS;

/** Packs a file, and reads it again. */
public class Shop {
    public static void main(String[] arguments) throws Exception {
        var files = VFS.getManager();
        try (var out = new BZip2CompressorOutputStream(new FileOutputStream("items.csv.bz2"))) {
            out.write("tea".getBytes());
        }
        var packed = files.resolveFile("bz2:" + new File("items.csv.bz2").toURI() + "!/items.csv");
        System.out.println("found " + packed.getContent().getString("UTF-8"));
    }
}
