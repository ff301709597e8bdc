// reflect layouts|methods ASSEMBLY...: prints what the running Mono itself says of every class or
// method, and of some generic instances and arrays of each, under the names that it logs.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.RegularExpressions;

static class Reflect
{
    const string Mono = "__Internal";
    [DllImport(Mono)] static extern IntPtr mono_class_from_mono_type(IntPtr type);
    [DllImport(Mono)] static extern IntPtr mono_class_get_fields(IntPtr klass, ref IntPtr iterator);
    [DllImport(Mono)] static extern int mono_class_instance_size(IntPtr klass);
    [DllImport(Mono)] static extern int mono_class_data_size(IntPtr klass);
    [DllImport(Mono)] static extern int mono_class_array_element_size(IntPtr klass);
    [DllImport(Mono)] static extern int mono_field_get_offset(IntPtr field);
    [DllImport(Mono)] static extern string mono_type_get_name(IntPtr type);
    [DllImport(Mono)] static extern string mono_method_full_name(IntPtr method, int signature);

    const BindingFlags Own = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
    const BindingFlags All = Own | BindingFlags.Instance | BindingFlags.Static;
    static readonly Type[] Arguments = {
        typeof(string), typeof(byte), typeof(long), typeof(KeyValuePair<short, object>), typeof(Guid),
        typeof(DayOfWeek), typeof(int[,]), typeof(double?), typeof(List<int>.Enumerator), typeof(char),
    };
    static readonly List<Assembly> Assemblies = new List<Assembly>();
    static readonly TextWriter Out = new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false));

    static int Number(Assembly assembly)
    {
        if (!Assemblies.Contains(assembly))
            Assemblies.Add(assembly);
        return Assemblies.IndexOf(assembly);
    }

    static IEnumerable<T> Instances<T>(int arity, int count, Func<Type[], T> make) where T : class
    {
        for (int first = 0; first < count; first++) {
            T made = null;
            try {
                made = make(Enumerable.Range(first, arity).Select(i => Arguments[i % Arguments.Length]).ToArray());
            } catch (ArgumentException) { } // a constraint
            if (made != null)
                yield return made;
        }
    }

    static IEnumerable<Type> Closed(Type type, int count)
    {
        return type.IsGenericTypeDefinition
            ? Instances(type.GetGenericArguments().Length, count, type.MakeGenericType) : new[] { type };
    }

    static IEnumerable<string> Held(Type type, int offset, string name)
    {
        if (type.IsPointer || type.IsPrimitive)
            return new string[0];
        if (!type.IsValueType)
            return new[] { offset + "\t" + name };
        return References(type, BindingFlags.Instance, offset - 2 * IntPtr.Size, name + ".");
    }

    static IEnumerable<string> References(Type type, BindingFlags kind, int start, string prefix)
    {
        IntPtr iterator = IntPtr.Zero; // Older Monos work the offsets out only now.
        mono_class_get_fields(mono_class_from_mono_type(type.TypeHandle.Value), ref iterator);
        // Once a class has run, its thread statics have the offset -1. Each stays apart, below 0.
        var own = from field in type.GetFields(Own | kind)
                  where !field.IsLiteral
                  let given = mono_field_get_offset(field.FieldHandle.Value)
                  let offset = given >= 0 ? given : -1024 * (field.MetadataToken & 0xffffff)
                  let name = Regex.Replace(field.Name, "^<(.+)>k__BackingField$", "$1")
                  from reference in Held(field.FieldType, start + offset, prefix + name)
                  select reference;
        bool inherits = kind == BindingFlags.Instance && type.BaseType != null;
        return inherits ? own.Concat(References(type.BaseType, kind, start, prefix)) : own;
    }

    static void Print(string kind, Type type, int size, IEnumerable<string> references)
    {
        Out.WriteLine(string.Join("\t", new[] {
            kind, Number(type.Assembly).ToString(), mono_type_get_name(type.TypeHandle.Value), size.ToString()
        }.Concat(references)));
    }

    static void PrintLayouts(Type type)
    {
        IntPtr klass = mono_class_from_mono_type(type.TypeHandle.Value);
        Print("object", type, mono_class_instance_size(klass), References(type, BindingFlags.Instance, 0, ""));
        if (mono_class_data_size(klass) > 0)
            Print("static", type, mono_class_data_size(klass), References(type, BindingFlags.Static, 0, ""));
        bool stackOnly = type == typeof(TypedReference) || type == typeof(ArgIterator) ||
            type == typeof(RuntimeArgumentHandle) ||
            type.GetCustomAttributesData().Any(a => a.AttributeType.Name == "IsByRefLikeAttribute");
        if (type.IsValueType && !type.IsEnum && type != typeof(void) && !stackOnly) {
            int stride = mono_class_array_element_size(klass), start = 4 * IntPtr.Size;
            Print("object", type.MakeArrayType(), start + 3 * stride, Held(type, start + 2 * stride, "[i]"));
        }
    }

    static void PrintMethods(Type type)
    {
        foreach (MethodBase method in type.GetMethods(All).Concat<MethodBase>(type.GetConstructors(All))) {
            var instances = method.IsGenericMethodDefinition
                ? Instances<MethodBase>(method.GetGenericArguments().Length, 4, ((MethodInfo)method).MakeGenericMethod)
                : new[] { method };
            foreach (MethodBase instance in instances)
                Out.WriteLine("find\t{0}\t{1}\t{2}", Number(type.Assembly),
                    mono_method_full_name(instance.MethodHandle.Value, 1), method.MetadataToken & 0xffffff);
        }
    }

    static void Main(string[] args)
    {
        foreach (string name in args.Skip(1)) {
#pragma warning disable 618
            Assembly assembly = Path.IsPathRooted(name) ? Assembly.LoadFrom(name) : Assembly.LoadWithPartialName(name);
            Number(assembly);
            foreach (Type type in assembly.GetTypes()) {
                if (args[0] == "layouts")
                    Closed(type, Arguments.Length).ToList().ForEach(PrintLayouts);
                else
                    Closed(type, 4).ToList().ForEach(PrintMethods);
            }
        }
        foreach (Assembly assembly in AppDomain.CurrentDomain.GetAssemblies())
            Number(assembly);
        foreach (Assembly assembly in Assemblies)
            Out.WriteLine("add\t{0}\t{1}", assembly.Location, assembly.ManifestModule.ModuleVersionId.ToString().ToUpper());
        Out.Flush();
    }
}
