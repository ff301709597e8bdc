// Four threads parse and index made-up orders, and keep a share of them for a while, so that
// there are allocations of several types and depths, moves, and minor and major collections.
//   mono allocations.exe [ORDERS_PER_THREAD]
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Bench {
    class Line { public string Product; public byte[] Note; }
    class Order { public List<Line> Lines = new List<Line>(); }

    static class Allocations {
        const MethodImplOptions Keep = MethodImplOptions.NoInlining;

        [MethodImpl(Keep)] static string Name(int i) { return new string('p', 4 + i % 12); }
        [MethodImpl(Keep)] static Line MakeLine(int i) { return new Line { Product = Name(i), Note = new byte[16 + i % 5 * 24] }; }

        [MethodImpl(Keep)]
        static Order Parse(int i, int depth) {
            if (depth > 0) return Parse(i, depth - 1) ?? new Order();
            var order = new Order();
            for (int line = 0; line <= i % 4; line++) order.Lines.Add(MakeLine(i + line));
            return order;
        }

        static void Work(int count) {
            var recent = new Order[5000];
            for (int i = 0; i < count; i++) {
                Order order = Parse(i, i % 3);
                if (i % 5 == 0) recent[i / 5 % recent.Length] = order;
            }
        }

        static void Main(string[] args) {
            int count = args.Length > 0 ? int.Parse(args[0]) : 75000;
            var threads = new Thread[4];
            for (int i = 0; i < threads.Length; i++) (threads[i] = new Thread(() => Work(count))).Start();
            foreach (var thread in threads) thread.Join();
        }
    }
}
