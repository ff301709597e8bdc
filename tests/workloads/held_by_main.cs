// A leak that only a local of Main holds: ROUNDS times 2,000 items of 1,000 bytes, with a
// collection after each round. Then it ends in the way that its second argument names:
//   return; exit, by Environment.Exit; or
//   late: the rounds keep nothing, but then a static gets 5,000 items, and no collection follows.
using System;
using System.Collections.Generic;

class Item {
    public byte[] Payload = new byte[1000];
}

static class Program {
    static readonly List<Item> late = new List<Item>();

    static void Fill(List<Item> list, int count) {
        for (int i = 0; i < count; i++) list.Add(new Item());
    }

    static void Main(string[] args) {
        var held = new List<Item>();
        for (int round = 0; round < int.Parse(args[0]); round++) {
            if (args[1] != "late") Fill(held, 2000);
            GC.Collect();
        }
        if (args[1] == "late") Fill(late, 5000);
        if (args[1] == "exit") Environment.Exit(0);
        GC.KeepAlive(held);
    }
}
