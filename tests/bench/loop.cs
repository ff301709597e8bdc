// The same work for as long as asked. Each round makes 177 calls of Fib and allocates one array.
//   mono loop.exe ROUNDS
using System.Runtime.CompilerServices;

namespace Bench {
    static class Loop {
        static readonly object[] recent = new object[1000];

        [MethodImpl(MethodImplOptions.NoInlining)]
        static int Fib(int n) { return n < 2 ? n : Fib(n - 1) + Fib(n - 2); }

        static void Main(string[] args) {
            for (int i = 0, rounds = int.Parse(args[0]); i < rounds; i++)
                recent[i % recent.Length] = new byte[Fib(10) * 8];
        }
    }
}
