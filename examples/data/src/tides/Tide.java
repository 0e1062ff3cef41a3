package tides;

import java.time.Instant;

/** One turn of the tide. */
public final class Tide implements Comparable<Tide> {
    public enum Turn { HIGH, LOW }

    private final Instant time;
    private final double metres;
    private final Turn turn;

    public Tide(Instant time, double metres, Turn turn) {
        this.time = time;
        this.metres = metres;
        this.turn = turn;
    }

    public double metres() {
        return metres;
    }

    public boolean isHigh() {
        return turn == Turn.HIGH;
    }

    @Override
    public int compareTo(Tide other) {
        return this.time.compareTo(other.time);
    }
}
