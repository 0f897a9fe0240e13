// Prints what the runtime makes of each type of an assembly that is named on standard input.
using System;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

static class Measure
{
    const BindingFlags Instance = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    struct After<T> { public byte Head; public T Value; }

    static void Main(string[] args)
    {
        var assembly = Assembly.LoadFrom(args[0]);
        for (string name; (name = Console.ReadLine()) != null;)
        {
            Console.Write($"{name}\t");
            Console.Write($"{Try(Managed, assembly, name)}\t");
            Console.WriteLine(Try(Marshalled, assembly, name));
        }
    }

    static string Try(Func<Type, string> measure, Assembly assembly, string name)
    {
        try { return measure(assembly.GetType(name, true)); }
        catch (Exception) { return "refused"; }
    }

    static string Managed(Type type)
    {
        if (!type.IsValueType) return "refused";
        int size = Run(il => il.Emit(OpCodes.Sizeof, type));
        int align = Offset(typeof(After<>).MakeGenericType(type).GetField("Value"));
        return $"{size}/{align} {Offsets(type, Offset)}";
    }

    static string Marshalled(Type type)
    {
        int size = Marshal.SizeOf(type);
        // SizeOf answers even where a nested member cannot be marshalled, so do marshal one.
        try { Marshal.StructureToPtr(RuntimeHelpers.GetUninitializedObject(type), Marshal.AllocHGlobal(size + 4096), false); }
        catch (InvalidOperationException) { /* A SafeHandle has a layout, but is marshalled only in a call. */ }
        return $"{size} {Offsets(type, field => (int)Marshal.OffsetOf(field.DeclaringType, field.Name))}";
    }

    static string Offsets(Type type, Func<FieldInfo, int> offsetOf) => string.Join(" ", type.GetFields(Instance)
        .Concat(Bases(type).SelectMany(each => each.GetFields(Instance).Where(field => field.IsPrivate)))
        .Select(field => $"{field.Name.TrimStart('<').Split('>')[0]}:{offsetOf(field)}")
        .OrderBy(text => text, StringComparer.Ordinal));

    static Type[] Bases(Type type) => type.BaseType == null ? Type.EmptyTypes : Bases(type.BaseType).Append(type.BaseType).ToArray();

    static int Offset(FieldInfo field) => Run(il =>
    {
        var local = il.DeclareLocal(field.DeclaringType);
        il.Emit(OpCodes.Ldloca, local);
        il.Emit(OpCodes.Ldflda, field);
        il.Emit(OpCodes.Ldloca, local);
        il.Emit(OpCodes.Sub);
        il.Emit(OpCodes.Conv_I4);
    });

    static int Run(Action<ILGenerator> emit)
    {
        var method = new DynamicMethod("", typeof(int), null, typeof(Measure).Module, true);
        emit(method.GetILGenerator());
        method.GetILGenerator().Emit(OpCodes.Ret);
        return (int)method.Invoke(null, null);
    }
}
