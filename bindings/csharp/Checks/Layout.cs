using System;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Aggro;

/// <summary>Prints C that compiles only if the package's structs and enums are those of aggro.h.</summary>
static class Layout
{
    const BindingFlags Fields = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    public static void Print()
    {
        Console.WriteLine("#include \"aggro.h\"");
        var types = typeof(Client).Assembly.GetTypes().Where(type => type.Namespace == "Aggro" && type.IsValueType);
        foreach (var type in types.Where(type => type != typeof(FightEvent) && type != typeof(Recipient) && !type.Name.StartsWith('<')))
        {
            var name = "Aggro" + (type == typeof(TickInput) ? "Input" : type.Name);
            if (type.IsEnum && type != typeof(MotionId)) PrintEnum(type, name);
            if (!type.IsEnum) PrintStruct(type, name);
        }
        var native = typeof(Client).Assembly.GetType("Aggro.Native")!;
        Hold("AGGRO_ABI_VERSION", native.GetField("AbiVersion")!.GetValue(null)!);
        Hold("AGGRO_MAX_NAME", native.GetField("MaxName")!.GetValue(null)!);
        Hold("AGGRO_MAX_MESSAGE", Client.MaxMessageBytes);
        Hold("AGGRO_TICKS_PER_SECOND", Client.TicksPerSecond);
    }

    /// <summary>With -Wswitch, the switch holds that no value is missing here.</summary>
    static void PrintEnum(Type type, string name)
    {
        var cases = "";
        foreach (var value in Enum.GetValues(type))
        {
            var constant = Snake(name + value).ToUpperInvariant();
            Hold(constant, Convert.ToInt64(value));
            cases += $"case {constant}: ";
        }
        Console.WriteLine($"void all_of_{name}(enum {name} value) {{ switch (value) {{ {cases}break; }} }}");
    }

    static void PrintStruct(Type type, string name)
    {
        Hold($"sizeof({name})", Marshal.SizeOf(type));
        foreach (var field in type.GetFields(Fields))
        {
            var member = $"(({name} *)0)->{Snake(field.Name)}";
            Hold($"offsetof({name}, {Snake(field.Name)})", Marshal.OffsetOf(type, field.Name));
            var held = field.GetCustomAttribute<FixedBufferAttribute>()?.ElementType ?? field.FieldType;
            Hold($"_Generic({member}, float: 1, default: 0)", held == typeof(float) ? 1 : 0);
        }
    }

    static void Hold(string expression, object value) =>
        Console.WriteLine($"_Static_assert({expression} == {value}, \"C# has {value}\");");

    static string Snake(string name) => Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();
}
