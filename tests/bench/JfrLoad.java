// Records a large JFR file quickly. The arguments are the file and its size in megabytes:
//
//     java tests/bench/JfrLoad.java big.jfr 50
//
// Threads walk varied call paths, and allocate and park at each leaf. Every park is recorded, so
// nearly all of the file is events with stacks, the kind that flamecite has to decode.
import java.nio.file.Path;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

public class JfrLoad {
    static volatile Object sink;
    static volatile boolean done;

    public static void main(String[] args) throws Exception {
        long bytes = Long.parseLong(args[1]) * 1_000_000;
        try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(1));
            recording.enable("jdk.ObjectAllocationSample").with("throttle", "off");
            recording.enable("jdk.ThreadPark").withThreshold(Duration.ZERO);
            recording.disable("jdk.InitialEnvironmentVariable");
            recording.disable("jdk.SystemProcess");
            recording.start();
            for (int i = 0; i < 2; i++) {
                SplittableRandom random = new SplittableRandom(i);
                new Thread(() -> serve(random), "worker-" + i).start();
            }
            // The size counts finished chunks only.
            while (recording.getSize() < bytes) Thread.sleep(100);
            done = true;
            recording.dump(Path.of(args[0]));
        }
    }

    static void serve(SplittableRandom random) {
        while (!done) route(random.nextInt(1 << 12) | 1 << 12);
    }

    // Each bit of `path` picks the next caller, which gives 4,096 distinct stacks.
    static void route(int path) {
        if (path == 1) work();
        else if (path % 2 == 0) parse(path / 2);
        else render(path / 2);
    }

    static void parse(int path) {
        route(path);
    }

    static void render(int path) {
        route(path);
    }

    // With a permit at hand, park returns at once but is still recorded.
    static void work() {
        sink = new byte[2048];
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
    }
}
