package tides;

public class Main {
    private static final String USAGE = "usage: tides HARBOUR LINE...";

    public static void main(String[] arguments) {
        if (arguments.length == 0) {
            System.err.println(USAGE);
            return;
        }
        Table table = new Table(arguments[0]);
        for (int i = 1; i < arguments.length; i++) {
            table.add(arguments[i]);
        }
        System.out.println(table);
    }
}
