package users;

/** Only an annotation names it. */
public class Imported {}
