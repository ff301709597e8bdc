// Gives the collector work, for a different reason in each mode.
//
//   survivors   3 rounds. Hoard() keeps 8,000 Links alive, of 24 bytes each, and then Chatter()
//               fills the nursery with garbage. So every minor collection falls in Chatter().
//   garbage     The same without Hoard().
//   forced      Tidy() calls GC.Collect() 5 times, and Trim() GC.Collect(0) twice.
//
// It prints the number of collections, and how many of those were major.
using System;
using System.Runtime.CompilerServices;

namespace Demo {
    class Link { public Link Next; }

    static class Pauses {
        const MethodImplOptions Keep = MethodImplOptions.NoInlining;
        public static Link live;
        public static object last;

        [MethodImpl(Keep)]
        static void Hoard() {
            live = null;
            for (int i = 0; i < 8000; i++) { var link = new Link(); link.Next = live; live = link; }
        }

        [MethodImpl(Keep)]
        static void Chatter() {
            for (int before = GC.CollectionCount(0); GC.CollectionCount(0) == before;)
                for (int i = 0; i < 50; i++) last = new byte[7000];
        }

        [MethodImpl(Keep)] static void Tidy() { GC.Collect(); }
        [MethodImpl(Keep)] static void Trim() { GC.Collect(0); }

        static void Main(string[] args) {
            if (args[0] == "forced") {
                for (int i = 0; i < 5; i++) Tidy();
                for (int i = 0; i < 2; i++) Trim();
            } else {
                for (int i = 0; i < 3; i++) {
                    if (args[0] == "survivors") Hoard();
                    Chatter();
                }
            }
            Console.WriteLine("{0} {1}", GC.CollectionCount(0), GC.CollectionCount(1));
        }
    }
}
