// Classes for each rule of layout. Main keeps some alive for a heap shot.
#pragma warning disable 67, 169, 414, 649
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Shapes
{
    enum Small : byte { One }
    struct Empty { }
    struct Pair { public byte tag; public object key; public short count; public string value; }
    struct Wide { int low; long high; }
    class Base { byte flag; public object first = "first"; Small small; }
    class Derived : Base { byte more; public Pair pair; public string Name { get; set; } }
    class Box<T> : Base { byte before; public T item; public object after = "after"; static T shared; static object last; }
    class Boxes<T> : Box<KeyValuePair<T, T[]>> { public class Inner<U> { U u; T t; object o; } }
    class Größe { public object 値; }
    unsafe struct Unmanaged { fixed byte bytes[5]; int* pointer; Empty empty; int[,] grid; volatile object shared; }

    [StructLayout(LayoutKind.Sequential)] class InOrder { byte a; object b; int c; Wide d; object e; }
    [StructLayout(LayoutKind.Sequential)] class InOrderChild : InOrder { byte f; object g; }
    [StructLayout(LayoutKind.Auto)] struct Automatic { byte a; object b; byte c; object d; }
    [StructLayout(LayoutKind.Sequential, Pack = 1)] struct Packed { byte a; long b; }
    [StructLayout(LayoutKind.Sequential, Pack = 2)] struct PackedReference { byte a; object b; byte c; }
    [StructLayout(LayoutKind.Sequential, Size = 21)] struct Sized { int a; }
    [StructLayout(LayoutKind.Sequential, Size = 40)] class SizedChild : InOrder { object h; }
    [StructLayout(LayoutKind.Explicit)] struct Placed { [FieldOffset(16)] object b; [FieldOffset(0)] object a; [FieldOffset(24)] byte c; }
    [StructLayout(LayoutKind.Explicit, Size = 13)] struct PlacedSized { [FieldOffset(0)] long a; }
    [StructLayout(LayoutKind.Explicit, Size = 3)] struct PlacedTooSmall { [FieldOffset(0)] long a; [FieldOffset(8)] byte b; }
    [StructLayout(LayoutKind.Explicit, Pack = 1)] struct PlacedPacked { [FieldOffset(0)] object a; [FieldOffset(8)] byte b; }
    [StructLayout(LayoutKind.Explicit)] class PlacedClass { [FieldOffset(8)] object a; [FieldOffset(0)] int b; }
    [StructLayout(LayoutKind.Sequential)] class Numbers { long a; }
    [StructLayout(LayoutKind.Explicit)] class PlacedChild : Numbers { [FieldOffset(8)] object b; [FieldOffset(16)] object c; }
    [StructLayout(LayoutKind.Explicit)] struct Union { [FieldOffset(0)] object a; [FieldOffset(0)] string b; }

    struct Mixture
    {
        byte a; Packed b; object c; byte d; PackedReference e; Sized f; object g; byte h; PlacedSized i;
        byte j; PlacedSized k; object l; PlacedTooSmall m; byte n; Automatic o; Placed p; Unmanaged q; PlacedPacked r;
    }

    static class Program
    {
        const int Constant = 1;
        static byte flag;
        [ThreadStatic] static object perThread;
        static Pair pair = new Pair { value = "value" };
        static Wide wide;
        static event EventHandler Changed;
        static object[] Kept { get; set; }

        static void Main()
        {
            perThread = "thread";
            Changed += delegate { };
            Changed += delegate { };
            Kept = new object[] {
                new Derived { Name = "name", pair = { key = "key" } }, new Box<Pair> { item = pair },
                new Größe { 値 = "value" }, new Pair[,] { { pair, pair } }, pair,
                new Dictionary<long, Pair> { { 1, pair } }, new { Anonymous = "value", Number = 1 },
            };
            GC.Collect();
        }
    }
}
