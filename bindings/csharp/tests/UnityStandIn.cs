// The few members of UnityEngine that the components use, so that they compile and run without Unity.
// Transforms here do not inherit from their parents.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Numerics = System.Numerics;

namespace UnityEngine
{
    public enum PrimitiveType { Cube }

    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
        internal Numerics.Vector3 Value => new(x, y, z);
        public static Vector3 Scale(Vector3 a, Vector3 b) => Of(a.Value * b.Value);
        public static Vector3 Lerp(Vector3 a, Vector3 b, float t) => Of(Numerics.Vector3.Lerp(a.Value, b.Value, t));
        public static float Distance(Vector3 a, Vector3 b) => Numerics.Vector3.Distance(a.Value, b.Value);
        internal static Vector3 Of(Numerics.Vector3 value) => new(value.X, value.Y, value.Z);
    }

    public struct Quaternion
    {
        internal Numerics.Quaternion Value;

        public static Quaternion Euler(float x, float y, float z) => new()
        {
            Value = Numerics.Quaternion.CreateFromYawPitchRoll(y * MathF.PI / 180, x * MathF.PI / 180, z * MathF.PI / 180),
        };

        public static Quaternion Slerp(Quaternion a, Quaternion b, float t) =>
            new() { Value = Numerics.Quaternion.Slerp(a.Value, b.Value, t) };
    }

    public struct Matrix4x4
    {
        internal Numerics.Matrix4x4 Value;

        public float determinant => Value.GetDeterminant();
        public Vector3 MultiplyPoint3x4(Vector3 point) => Vector3.Of(Numerics.Vector3.Transform(point.Value, Value));
    }

    public struct Pose
    {
        public Vector3 position;
        public Quaternion rotation;
        public Pose(Vector3 position, Quaternion rotation) => (this.position, this.rotation) = (position, rotation);
    }

    public static class Mathf
    {
        public static float Abs(float value) => MathF.Abs(value);
        public static float Max(float a, float b) => MathF.Max(a, b);
    }

    public static class Time
    {
        public static float fixedDeltaTime => 0.02f;
        public static float fixedTime => 0;
        public static float time => 0.01f;
    }

    public class Object
    {
        public string name = "";
        internal bool IsDestroyed;

        // As in Unity, an object that has been destroyed equals null.
        public static bool operator ==(Object? a, Object? b) => ReferenceEquals(Living(a), Living(b));
        public static bool operator !=(Object? a, Object? b) => !(a == b);
        public override bool Equals(object? other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();
        private static Object? Living(Object? one) => one is { IsDestroyed: false } ? one : null;

        public static GameObject Instantiate(GameObject model, Vector3 position, Quaternion rotation, Transform parent)
        {
            var copy = new GameObject(model.name);
            copy.transform.SetParent(parent);
            copy.transform.SetPositionAndRotation(position, rotation);
            return copy;
        }

        public static void Destroy(GameObject doomed)
        {
            GameObject.All.Remove(doomed);
            doomed.Components.ForEach(component => component.Send("OnDisable", "OnDestroy"));
            doomed.IsDestroyed = doomed.transform.IsDestroyed = true;
        }
    }

    public class Component : Object
    {
        private bool hasStarted;

        public GameObject gameObject { get; internal set; } = null!;
        public Transform transform => gameObject.transform;

        public T? GetComponentInParent<T>() where T : Component =>
            gameObject.Components.OfType<T>().FirstOrDefault() ?? transform.Parent?.GetComponentInParent<T>();

        public bool TryGetComponent<T>(out T component) where T : Component =>
            (component = gameObject.Components.OfType<T>().FirstOrDefault()!) != null;

        internal void Send(params string[] messages) => Array.ForEach(messages, message =>
            GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(this, null));

        internal void StartOnce()
        {
            if (!hasStarted)
            {
                hasStarted = true;
                Send("Start");
            }
        }
    }

    public class MonoBehaviour : Component { }

    public sealed class Transform : Component
    {
        public Vector3 position, eulerAngles, localScale = new(1, 1, 1);
        public Quaternion rotation;
        internal Transform? Parent;

        public Vector3 lossyScale => localScale;
        public void SetParent(Transform parent) => Parent = parent;

        public Matrix4x4 localToWorldMatrix => new()
        {
            Value = Numerics.Matrix4x4.CreateScale(localScale.Value) * Numerics.Matrix4x4.CreateTranslation(position.Value),
        };

        public void SetPositionAndRotation(Vector3 at, Quaternion turn) =>
            (position, rotation) = IsDestroyed ? throw new InvalidOperationException("it has been destroyed") : (at, turn);
    }

    public sealed class Mesh : Object
    {
        public Vector3[] vertices = Array.Empty<Vector3>();
        public bool isReadable = true;
        internal int[][] Parts = Array.Empty<int[]>();

        public int subMeshCount => Parts.Length;
        public int[] GetTriangles(int part) => Parts[part];
    }

    public sealed class Material : Object { }

    public sealed class MeshFilter : Component
    {
        public Mesh sharedMesh = new();
    }

    public sealed class MeshRenderer : Component
    {
        public bool isPartOfStaticBatch;
        public int subMeshStartIndex;
        public Material[] sharedMaterials = { new() };

        public Matrix4x4 localToWorldMatrix =>
            isPartOfStaticBatch ? new() { Value = Numerics.Matrix4x4.Identity } : transform.localToWorldMatrix;
    }

    public sealed class GameObject : Object
    {
        internal static readonly List<GameObject> All = new();
        internal readonly List<Component> Components = new();

        public GameObject(string name)
        {
            (this.name, transform) = (name, new Transform { gameObject = this });
            All.Add(this);
        }

        public Transform transform { get; }
        public bool activeSelf { get; private set; } = true;

        public static GameObject CreatePrimitive(PrimitiveType type) => new(type.ToString());
        public void SetActive(bool isActive) => activeSelf = isActive;

        public T AddComponent<T>() where T : Component, new()
        {
            var component = new T { gameObject = this };
            Components.Add(component);
            component.Send("Awake", "OnEnable");
            return component;
        }

        internal static void Play(float seconds)
        {
            for (int frame = 0; frame < seconds / Time.fixedDeltaTime; frame++)
            {
                List<Component> all = All.SelectMany(one => one.Components).ToList();
                all.ForEach(component => component.StartOnce());
                all.ForEach(component => component.Send("FixedUpdate"));
                all.ForEach(component => component.Send("Update"));
            }
        }
    }

    public sealed class AddComponentMenu : Attribute
    {
        public AddComponentMenu(string path) { }
    }

    public sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string text) { }
    }

    public sealed class MinAttribute : Attribute
    {
        public MinAttribute(float least) { }
    }
}
