// Which members have storage, where the text of a body could mislead.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using SL = System.Runtime.InteropServices.StructLayoutAttribute;
using Cell = (byte Tag, double Value);

namespace Stored
{
    using static Sizes;

    public static class Sizes
    {
        public const int Two = 2 * (One) - 1 + 1, One = 1;
        public const uint High = ~0u >> 30;
        public const int Wrapped = unchecked((byte)0x103) + (int.MaxValue >>> 30) + ('c' - 'a');
        public const int Chosen = One > 0 && !false ? 1_0 : 3;
        public const LayoutKind Kind = LayoutKind.Explicit;
    }

    public unsafe struct Bounds { public fixed byte A[Two], B[(int)High], C[Wrapped], D[Chosen]; public byte End; }
    [SL(Kind)] public struct Aliased { [FieldOffset(offset: Two)] public short A; }
    [StructLayout((short)0, Pack = 1)] public struct Numbered { public byte A; public int B; }

    public struct Events { public byte A; public event Action Changed; public int B; public event Action Other { add { } remove { } } }
    public struct FieldKeyword { public byte A; public long B { get => field; set => field = value < 0 ? 0 : value; } public short C => field; public byte D; }
    public struct Explicitly : IHas { public byte A; long IHas.Value { get; } public byte B; }
    public interface IHas { long Value { get; } }

    public struct Text
    {
        public byte A; // ends in a backslash \
        public long B;
        public static string S = @"}"" public int X; {", T = $"{{{(1 > 0 ? "}" : "{")}:x", U = """ " public int Y; } """;
        public static char Brace = '}', Quote = '\'';
        public static Dictionary<int, (int, int)> D = new Dictionary<int, (int, int)> { { 1, (2, 3) } }, E = new();
        public short where, required, file, @class;
        public (int, int) Pair() => (1, 2);
        public static bool operator ==(Text a, Text b) { return true; }
        public static bool operator !=(Text a, Text b) => false;
        public static implicit operator int(Text a) => 0;
        public T1 Generic<T1>(T1 x) where T1 : struct { return x; }
        public byte Last;
    }

    public struct Shadowed(long a, long b, long c, long d, long e, long f, byte g)
    {
        public long Parameter(long a) => a;
        public long Local() { long b = 1; return b; }
        public long Lambda() => new long[0].Sum(c => c);
        public string Name() => nameof(d);
        public long Member(Holder h) => h.e + new Holder { f = 1 }.f + Parameter(a: 1);
        public string Hole() => $"{g}";
    }
    public class Holder { public long e, f; }
    public struct AfterLoop(short i, byte j) { public int Sum() { int s = 0; for (int i = 0; i < 2; i++) { s += i; } return s + i * j; } }
    public struct Ordered(byte first, long second) { public long Sum => second + first; public short Own; }

    public struct Outer<T> where T : struct { public struct Inner { public byte Tag; public T? Value; } }
    public struct Open<T> { public byte Tag; public T? Value; }
    public class Base { public struct Inherited { public short A; } }
    public class Derived : Base { public struct Uses { public byte Tag; public Inherited Value; } }
    public struct Generic { public Outer<short>.Inner A; public Open<short> B; public Cell C; public KeyValuePair<byte, long> D; }
    public struct Library { public byte A; public Memory<int> B; public Range C; public System.Drawing.Point D; public System.Threading.CancellationToken E; public ArraySegment<int> F; }
}
