package tides;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The tides of one harbour. */
public class Table {
    private final String harbour;
    private final List<Tide> tides = new ArrayList<>();

    public Table(String harbour) {
        this.harbour = harbour;
    }

    public Table add(String line) {
        String[] parts = line.split(",");
        try {
            tides.add(new Tide(Instant.parse(parts[0]), Double.parseDouble(parts[1]), Tide.Turn.valueOf(parts[2])));
        } catch (IllegalArgumentException ignored) {
        }
        return this;
    }

    public double highest() {
        return tides.stream().filter(Tide::isHigh).mapToDouble(tide -> tide.metres()).max().orElse(0);
    }

    @Override
    public String toString() {
        return harbour + ": " + highest() + " m";
    }
}
