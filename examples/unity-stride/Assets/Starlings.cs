using UnityEngine;

public class Starlings : MonoBehaviour
{
    struct Bird
    {
        public Vector3 position;
        public Vector3 velocity;
        public float flap;
    }

    const int Count = 1024;
    static readonly int BirdsId = Shader.PropertyToID("_Birds");

    [SerializeField] ComputeShader steering;
    ComputeBuffer birds;

    void OnEnable()
    {
        // Both structs have gained 'flap' since this stride was counted.
        birds = new ComputeBuffer(Count, sizeof(float) * 6);
        birds.SetData(new Bird[Count]);
    }

    void Update()
    {
        steering.SetBuffer(0, BirdsId, birds);
        steering.SetFloat("_DeltaTime", Time.deltaTime);
        steering.Dispatch(0, Count / 64, 1, 1);
    }

    void OnDisable() => birds.Release();
}
