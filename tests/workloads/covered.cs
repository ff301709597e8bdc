// Each line that a test checks ends with how often it runs. Compile it without -optimize.
using System;

static class Covered {
    static int Clamp(int n, int most) { // 7 calls
        if (n > most) // 7
            return most; // 0
        return n; // 7
    }

    static T Same<T>(T value) { // 2 calls
        return value; // 2
    }

    static void Never() { // 0 calls
        Console.WriteLine("never");
    }

    static void Main() { // 1 calls
        int sum = 0; // 1
        for (int i = 0; i < 7; i++)
            sum += Clamp(i, 100); // 7
        if (Same(sum) < 0 || Same("") == null) // 1
            Never(); // 0
    }
}
