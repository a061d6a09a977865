<project><echo>tea</echo></project>
