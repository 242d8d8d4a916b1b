// Prints the public types of the library and of the Unity components, which are compiled into this program.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;

const BindingFlags Declared = BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic
    | BindingFlags.Instance | BindingFlags.Static;

IEnumerable<Type> types = typeof(Muster.World).Assembly.GetExportedTypes()
    .Where(type => type.Namespace?.StartsWith("Muster", StringComparison.Ordinal) == true);
foreach (Type type in types.OrderBy(type => type.FullName, StringComparer.Ordinal))
{
    string kind = type.IsEnum ? "enum" : type.IsValueType ? "struct"
        : type.IsSealed ? "sealed class" : type.IsAbstract ? "abstract class" : "class";
    IEnumerable<Type> bases = type.IsEnum ? [type.GetEnumUnderlyingType()] : [type.BaseType!, .. type.GetInterfaces()];
    Console.WriteLine($"{kind} {type.FullName} : {string.Join(", ", bases.Select(Name))}");
    foreach (string line in type.GetMembers(Declared).Select(Line).OfType<string>().Order(StringComparer.Ordinal))
    {
        Console.WriteLine($"    {line}");
    }
}

// Properties and events show as their accessors. Names of parameters count, since callers may give them.
static string? Line(MemberInfo member) => member switch
{
    FieldInfo { IsPublic: true, IsLiteral: true } field => $"{field.Name} = {field.GetRawConstantValue()}",
    FieldInfo { IsPublic: true, IsSpecialName: false } field => $"{field.Name}: {Name(field.FieldType)}",
    MethodBase method when method.IsPublic || method.IsFamily =>
        $"{method.Name}({string.Join(", ", method.GetParameters().Select(Parameter))})"
        + (method is MethodInfo info ? $": {Name(info.ReturnType)}" : "") + (method.IsStatic ? ", static" : ""),
    _ => null,
};

static string Parameter(ParameterInfo parameter) =>
    (parameter.IsDefined(typeof(ParamArrayAttribute)) ? "params " : "") + $"{Name(parameter.ParameterType)} {parameter.Name}"
    + (parameter.HasDefaultValue ? string.Create(CultureInfo.InvariantCulture, $" = {parameter.DefaultValue ?? "null"}") : "");

static string Name(Type type) =>
    Nullable.GetUnderlyingType(type) is Type inner ? $"{Name(inner)}?"
    : type.IsArray ? $"{Name(type.GetElementType()!)}[]"
    : type.IsGenericType ? $"{type.Name.Split('`')[0]}<{string.Join(", ", type.GetGenericArguments().Select(Name))}>"
    : type.Name;
