// Overloads, and classes of one name in two namespaces.
//
// Three methods named Repo.Load throw 30, 20 and 10 times. Two classes named Item leak, 200 objects
// each in each of 4 rounds, and both are made in a Repo.Add. No thread waits for a lock.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Orders {
class Item { public byte[] Data = new byte[1000]; }
static class Repo {
    static readonly List<Item> items = new List<Item>();
    [MethodImpl(MethodImplOptions.NoInlining)] public static void Add() { items.Add(new Item()); }
    [MethodImpl(MethodImplOptions.NoInlining)] public static void Load(int id) { throw new InvalidOperationException(); }
    [MethodImpl(MethodImplOptions.NoInlining)] public static void Load(string name) { throw new InvalidOperationException(); }
}
}

namespace Users {
class Item { public byte[] Data = new byte[700]; }
static class Repo {
    static readonly List<Item> items = new List<Item>();
    [MethodImpl(MethodImplOptions.NoInlining)] public static void Add() { items.Add(new Item()); }
    [MethodImpl(MethodImplOptions.NoInlining)] public static void Load(int id) { throw new InvalidOperationException(); }
}
}

static class SameNames {
    static void Main() {
        for (int round = 0; round < 4; round++) {
            for (int i = 0; i < 200; i++) { Orders.Repo.Add(); Users.Repo.Add(); }
            GC.Collect();
        }
        for (int i = 0; i < 60; i++) {
            try {
                if (i < 30) Orders.Repo.Load(i);
                else if (i < 50) Orders.Repo.Load("name");
                else Users.Repo.Load(i);
            } catch (InvalidOperationException) { }
        }
    }
}
