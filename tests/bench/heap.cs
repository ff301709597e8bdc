// Keeps OBJECTS objects alive (default 1,000,000) in binary trees whose nodes each hold an
// array, and replaces a tenth of them before each of SHOTS full collections (default 3).
//   mono heap.exe [OBJECTS [SHOTS]]
using System;

namespace Bench {
    class Node { public Node Left, Right; public int[] Values; }

    static class Heap {
        static readonly Node[] trees = new Node[100];

        static Node Grow(int nodes) {
            if (nodes == 0) return null;
            return new Node { Values = new int[nodes % 4], Left = Grow(nodes / 2), Right = Grow((nodes - 1) / 2) };
        }

        static void Main(string[] args) {
            int nodes = (args.Length > 0 ? int.Parse(args[0]) : 1000000) / 2 / trees.Length;
            int shots = args.Length > 1 ? int.Parse(args[1]) : 3;
            for (int i = 0; i < trees.Length; i++) trees[i] = Grow(nodes);
            for (int shot = 0; shot < shots; shot++) {
                for (int i = shot % 10; i < trees.Length; i += 10) trees[i] = Grow(nodes);
                GC.Collect();
            }
        }
    }
}
