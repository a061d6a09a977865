package shop;

import java.io.File;
import org.eclipse.jgit.api.Git;

/** Commits a file. */
public class Shop {
    public static void main(String[] arguments) throws Exception {
        try (var git = Git.init().setDirectory(new File(".")).call()) {
            git.add().addFilepattern("items.csv").call();
            System.out.println(git.commit().setMessage("Sell tea").setSign(false).call().getFullMessage());
        }
    }
}
