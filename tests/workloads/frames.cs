// 100 calls of Update(), of about 1 ms each. Three take far longer, each for its own reason:
//
//   frame 20   Autosave() works, below World()
//   frame 50   Fetch() sleeps for 400 ms
//   frame 80   Physics() has 200 times its usual work
using System.Runtime.CompilerServices;
using System.Threading;

namespace Demo {
    static class Game {
        const MethodImplOptions Keep = MethodImplOptions.NoInlining;
        public static long sum;

        [MethodImpl(Keep)]
        static void Spin(int n) {
            long s = 1;
            for (int i = 0; i < n; i++) s = s * 31 + (s >> 7) + i;
            sum += s;
        }

        [MethodImpl(Keep)] static void Physics(int frame) { Spin(frame == 80 ? 100000000 : 500000); }
        [MethodImpl(Keep)] static void Autosave() { Spin(100000000); }
        [MethodImpl(Keep)] static void Fetch() { Thread.Sleep(400); }
        [MethodImpl(Keep)] static void World(int frame) { Spin(100000); if (frame == 20) Autosave(); }
        [MethodImpl(Keep)] static void Update(int frame) { Physics(frame); World(frame); if (frame == 50) Fetch(); }

        static void Main() {
            for (int frame = 0; frame < 100; frame++) Update(frame);
        }
    }
}
