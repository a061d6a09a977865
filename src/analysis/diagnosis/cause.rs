//! The causes of a failure, as `explain` reports them.

macro_rules! causes {
    ($($cause:ident $name:literal $rule:literal $reason:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Cause { $(#[doc = $reason] $cause,)* }

        impl Cause {
            /// Its name in JSON.
            pub fn name(self) -> &'static str {
                match self { $(Self::$cause => $name,)* }
            }

            /// The rule that usually establishes it, and that rule's reason.
            pub fn rule(self) -> (&'static str, &'static str) {
                match self { $(Self::$cause => ($rule, $reason),)* }
            }
        }
    };
}

causes! {
    Shadowed "shadowed" "working-copy" "the error occurs with the loaded copy, and not with the shadowed one";
    OtherOrder "other-order" "failing-copy" "the error occurs when the directory lists the other copy first";
    WrongVersion "wrong-version" "no-working-copy" "the error occurs with this version, and no other copy would work";
    Missing "missing" "not-found" "nothing that was read has what is asked for";
    NotVisible "not-visible" "found-elsewhere" "the class exists, but only where this loader does not search";
    HiddenByJdk "hidden-by-jdk" "module-owns-package" "a package that is in a module is not searched anywhere else";
    TooNew "too-new" "class-file-version" "the class file's version is not one that the JVM accepts";
    BrokenClass "broken-class" "class-rejected" "the JVM would reject this class file in the same way";
    DefinedTwice "defined-twice" "two-loaders" "more than one class loader defines a class of this name";
    SealedPackage "sealed-package" "sealed-package" "all classes of a sealed package must come from one jar";
    MixedSigners "mixed-signers" "mixed-signers" "all classes of a package must have the same signers";
    ServiceFile "service-file" "service-file" "the service file does not match the classes that are present";
    ReplacedProvider "replaced-provider" "jdk-property" "the JDK's own provider has this property, and a jar replaces it";
    SplitPackage "split-package" "split-package" "two modules of one layer cannot contain the same package";
    Launch "launch" "start-refused" "the launcher or container would reject this configuration";
    LibraryConflict "library-conflict" "known-conflict" "these jars match a known conflict that gives this error";
    FatJarLoss "fat-jar-loss" "lost-in-packing" "the fat jar has the classes, and has lost what leads to them";
    NativeLibrary "native-library" "native-library" "the JVM cannot load a native library";
    JdkChange "jdk-change" "always-throws" "this works on an earlier JDK, and always throws on a later one";
    ChangedOnDisk "changed-on-disk" "file-replaced" "the file changed under the JVM, which may now mix two versions";
    LeakedLoader "leaked-loader" "stopped-loader" "the class loader of a webapp that was stopped is still in use";
    StaticInitializer "static-initializer" "initializer-threw" "the class loads, and the files show no reason to fail";
    NotClassPath "not-class-path" "impossible-cast" "no class path could make this cast succeed";
    NotReproduced "not-reproduced" "ruled-out" "this class path has what the error says is missing";
    CannotTell "cannot-tell" "no-evidence" "the files neither explain the error nor rule it out";
}
